package dev.elasticpool.settings;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Works out what the override rules ask of a port. A rule arrives once for each service, and shows only as the
 * difference from that service's configuration. The first arrival must already yield the whole rule. Not thread-safe.
 */
public final class PortRules {
    /** A difference and the configuration under it, with how many services show just that. The latest is last. */
    private final Map<List<Layer>, Integer> views = new LinkedHashMap<>();

    private final Map<String, List<Layer>> viewOfService = new HashMap<>();

    /** What the rules would ask for, were this arrival accepted. */
    public Layer with(String service, Layer configured, Layer difference) {
        Map<List<Layer>, Integer> next = new LinkedHashMap<>(views);
        move(next, viewOfService.get(service), view(configured, difference));
        Layer asked = Layer.EMPTY;
        for (List<Layer> view : next.keySet()) {
            // The latest rule wins whole. A value that equals a service's own is no difference, so those on which it
            // agrees with an earlier service are taken to be part of that rule.
            asked = asked.filter(view.get(0).plus(view.get(1))::has).plus(view.get(1));
        }
        return asked;
    }

    public void accept(String service, Layer configured, Layer difference) {
        List<Layer> view = view(configured, difference);
        move(views, view == null ? viewOfService.remove(service) : viewOfService.put(service, view), view);
    }

    public void forget(String service) {
        accept(service, Layer.EMPTY, Layer.EMPTY);
    }

    private static @Nullable List<Layer> view(Layer configured, Layer difference) {
        return difference.isEmpty() ? null : Arrays.asList(configured, difference);
    }

    private static void move(Map<List<Layer>, Integer> views, @Nullable List<Layer> from, @Nullable List<Layer> to) {
        if (from != null) {
            views.computeIfPresent(from, (view, services) -> services == 1 ? null : services - 1);
        }
        if (to != null) {
            Integer services = views.remove(to);
            views.put(to, services == null ? 1 : services + 1);
        }
    }
}
