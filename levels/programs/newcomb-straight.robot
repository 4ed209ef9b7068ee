// For newcomb.toml: a paradox. Through an open door this robot walks straight to the target, so
// nobody opened it. At a closed door it goes to the trap, so the door was open.
fd; look;
ifClosed {
    rt; fd;
    lt; fd; fd;
    stop;
}
repeat(4) { fd; }
