writeln("A watched modem never rings.");
