package dev.belay.replay.report;

import dev.belay.replay.Results;
import dev.belay.replay.Workload;
import dev.belay.replay.trace.Trace;
import java.util.List;
import java.util.stream.Collectors;
import org.owasp.encoder.Encode;

/** One page that needs no script, font or network. */
public final class HtmlReport {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <style>
            body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff; }
            body { max-width: 900px; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word; }
            h2 { margin: 1.6em 0 0; font-size: 1.15em; }
            p, li { color: #555; }
            svg { width: 100%; font-size: 13px; fill: #222; }
            table { width: 100%; border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
            th, td { padding: .3em .5em; border-bottom: 1px solid #ddd; text-align: right; }
            th:first-child, td:first-child { text-align: left; }
            </style>
            """;

    private HtmlReport() {}

    public static String render(String source, Trace trace, Workload workload, Results results, List<String> notes) {
        StringBuilder page = new StringBuilder(HEAD)
                .append(tag("title", "Replay of " + source))
                .append(tag("h1", "Replay of " + source))
                .append(tag("p", Figures.summary(trace, workload) + "."))
                .append(tag("h2", "Waste"))
                .append(
                        tag(
                                "p",
                                "The share of the jobs' wall time. Whiskers are 95% intervals. The clairvoyant bound knows when each fault will come; no policy can waste less."))
                .append(Plots.waste(results))
                .append("<table>\n")
                .append(row("th", Figures.headings(results)));
        Figures.rows(results).forEach(cells -> page.append(row("td", cells)));
        page.append("</table>\n");
        if (results.periods().size() > 1) {
            page.append(tag("h2", "Waste over time"))
                    .append(
                            tag(
                                    "p",
                                    "By the jobs' start, on a logarithmic scale. The intervals come from how much these periods differ."))
                    .append(Plots.periods(results, trace));
        }
        page.append(tag("h2", "Faults over time"))
                .append(tag("p", "In each sixtieth of the trace."))
                .append(Plots.faults(trace, workload));
        if (!notes.isEmpty()) {
            page.append(tag("h2", "Notes"))
                    .append(notes.stream()
                            .map(note -> tag("li", note))
                            .collect(Collectors.joining("", "<ul>\n", "</ul>\n")));
        }
        return page.append("</html>\n").toString();
    }

    private static String row(String cell, List<String> texts) {
        return texts.stream().map(text -> tag(cell, text)).collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }

    private static String tag(String name, String text) {
        return "<" + name + ">" + Encode.forHtml(text) + "</" + name + ">\n";
    }
}
