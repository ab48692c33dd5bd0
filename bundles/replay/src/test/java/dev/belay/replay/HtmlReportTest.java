package dev.belay.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belay.replay.report.HtmlReport;
import dev.belay.replay.trace.Trace;
import dev.belay.spi.PolicySpec;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class HtmlReportTest {
    @Test
    void drawsThePlotsAndKeepsNamesAsText() {
        Trace trace = Synthetic.exponential(20, 100, 20, 1);
        Workload workload =
                new Workload(20, 4, Duration.ofHours(12), Duration.ofSeconds(60), Duration.ofSeconds(120), 0.5, 100, 1);
        Results results = Replay.run(
                trace,
                workload,
                Stock.MODEL,
                List.of(new Contestant<>(PolicySpec.parse("<b>\"x"), job -> Duration.ofHours(1))));

        String page = HtmlReport.render("</title><script>", trace, workload, results, List.of("<img src=x>"));

        assertThat(page)
                .doesNotContain("<b>", "<script", "<img", "NaN", "Infinity", "://")
                .contains("&lt;b&gt;", "&lt;script&gt;", "clairvoyant");
        assertThat(page)
                .contains(String.format(
                        Locale.ROOT, "%.2f%%", results.scores().get(0).wastePercent()));
        assertThat(page.split("<svg")).hasSize(4);
    }
}
