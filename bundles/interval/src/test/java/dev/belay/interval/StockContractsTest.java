package dev.belay.interval;

import dev.belay.contracts.IntervalPolicyContract;
import dev.belay.spi.IntervalPolicy;
import java.util.function.Supplier;
import org.junit.jupiter.api.Nested;

class StockContractsTest {
    abstract static class Of extends IntervalPolicyContract {
        private final Supplier<IntervalPolicy> factory;

        Of(Supplier<IntervalPolicy> factory) {
            this.factory = factory;
        }

        @Override
        protected IntervalPolicy policy() {
            return factory.get();
        }
    }

    @Nested
    class Fixed extends Of {
        Fixed() {
            super(FixedInterval::new);
        }
    }

    @Nested
    class Arithmetic extends Of {
        Arithmetic() {
            super(ArithmeticInterval::new);
        }
    }

    @Nested
    class Geometric extends Of {
        Geometric() {
            super(GeometricInterval::new);
        }
    }

    @Nested
    class Agcm extends Of {
        Agcm() {
            super(AgcmInterval::new);
        }
    }

    @Nested
    class Young extends Of {
        Young() {
            super(YoungInterval::new);
        }
    }

    @Nested
    class Daly extends Of {
        Daly() {
            super(DalyInterval::new);
        }
    }

    @Nested
    class Adaptive extends Of {
        Adaptive() {
            super(AdaptiveInterval::new);
        }
    }
}
