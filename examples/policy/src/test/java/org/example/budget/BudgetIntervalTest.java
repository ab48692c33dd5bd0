package org.example.budget;

import dev.belay.contracts.IntervalPolicyContract;
import dev.belay.spi.IntervalPolicy;

class BudgetIntervalTest extends IntervalPolicyContract {
    @Override
    protected IntervalPolicy policy() {
        return new BudgetInterval();
    }
}
