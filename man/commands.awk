# Turns the output of 'gptkb COMMAND --help' into that command's part of the man page.

function roff(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/…/, "...", text)
    return "\\&" text
}

function end_example() {
    if (in_example)
        print ".EE\n.RE"
    in_example = 0
}

/^Usage:$/ { part = "usage"; next }
/^Help Options:$/ { part = "help"; next }
/Options:$/ { part = "options"; next }
/^$/ { end_example(); part = ""; starts_paragraph = 1; next }

part == "help" { next }

part == "usage" {
    sub(/^ +/, "")
    print ".SS " roff($0)
    next
}

part == "options" {
    sub(/^ +/, "")
    match($0, /  +/)
    print ".TP\n.B " roff(substr($0, 1, RSTART - 1)) "\n" roff(substr($0, RSTART + RLENGTH))
    next
}

starts_paragraph { print ".PP"; starts_paragraph = 0 }

/^  / {
    if (!in_example)
        print ".RS 4\n.EX"
    in_example = 1
    print roff(substr($0, 3))
    next
}

{ end_example(); print roff($0) }

END { end_example() }
