// For newcomb.toml: a loss. This is the solution without the branch that never runs. A closed door
// is now consistent too: the robot crashes into it, so nobody opens it.
fd; look;
fd; fd;
lt; fd; fd;
rt; rt; fd; fd;
lt; fd; fd;
