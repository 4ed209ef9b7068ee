// Every statement.
def(walk-on_2) {
    forever { look; ifClosed { break; } ifOpen { fd; continue } }
}
@repeat(3) { fun(walk-on_2); lt; rt;; }
debug(any (text));
sleep; slp; record; rewind; grab; drop; stop
