repeat(4) { fd; } // straight on
