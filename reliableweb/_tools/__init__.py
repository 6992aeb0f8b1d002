"""The parts of `reliableweb.tools`."""
