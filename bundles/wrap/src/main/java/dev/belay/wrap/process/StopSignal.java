package dev.belay.wrap.process;

/** The signals that ask a program to end. */
public enum StopSignal {
    HUP(1),
    INT(2),
    TERM(15);

    private final int number;

    StopSignal(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    /** The exit status of a program that dies of this signal. */
    public int status() {
        return 128 + number;
    }
}
