package dev.belay.replay.report;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.owasp.encoder.Encode;

/** An inline drawing. All text that enters it is escaped here. */
final class Svg {
    static final int WIDTH = 900;

    private final StringBuilder body = new StringBuilder();

    Svg(String label, double height) {
        body.append(Figures.format(
                "<svg viewBox=\"0 0 %d %.0f\" role=\"img\" aria-label=\"%s\">%n",
                WIDTH, height, Encode.forHtmlAttribute(label)));
    }

    void box(double x, double y, double width, double height, String colour, String tip) {
        body.append(Figures.format(
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"><title>%s</title></rect>%n",
                x, y, width, height, colour, Encode.forHtml(tip)));
    }

    /** Through the points x, y, x, y and so on. */
    void line(String colour, double thickness, double... points) {
        String path = Arrays.stream(points)
                .mapToObj(value -> Figures.format("%.1f", value))
                .collect(Collectors.joining(" "));
        body.append(Figures.format(
                "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"%.1f\"/>%n",
                path, colour, thickness));
    }

    /** The {@code anchor} is {@code start}, {@code middle} or {@code end}. */
    void text(double x, double y, String anchor, String text) {
        String shown = text.length() > 30 ? text.substring(0, 29) + "…" : text;
        body.append(Figures.format(
                "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>%n", x, y + 4, anchor, Encode.forHtml(shown)));
    }

    void key(double x, double y, String colour, String name) {
        box(x, y - 6, 12, 12, colour, name);
        text(x + 18, y, "start", name);
    }

    String finish() {
        return body + "</svg>\n";
    }
}
