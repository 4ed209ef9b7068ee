def(north) { north; } // it bumps
fun(north);
south; west; north;
repeat(3) { east; }
