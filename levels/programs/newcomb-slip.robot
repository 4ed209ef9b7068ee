// For newcomb.toml: the solution with one wrong turn, for `novikov mend` to find.
fd; look;
ifClosed {
    rt; fd;
    lt; fd; fd;
    stop;
}
fd; fd;          // through the door
lt; fd; fd;      // open it from the past
rt; rt; fd; fd;
rt; fd; fd;      // the target
