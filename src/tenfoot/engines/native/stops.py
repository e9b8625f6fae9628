"""What is said when a module's host cannot run it."""

TOO_LONG = "A rule is too long to playtest. Split it into several."
TOO_DEEP = "These rules call one another too deeply, with too many names in each, to playtest."
NO_ROOM = "There is too little free memory to playtest."
