package dev.belay.itests.bench;

/** One comparison of Belay with a baseline. It throws if what Belay stored or restored is wrong. */
@FunctionalInterface
interface Case {
    Figures run(Bench bench) throws Exception;
}
