package dev.elasticpool.bench.rpc;

import dev.elasticpool.bench.report.Plan;
import dev.elasticpool.bench.report.Results;
import dev.elasticpool.bench.report.Suite;
import dev.elasticpool.bench.report.Table;
import java.io.IOException;
import java.util.List;

/** A suite whose rows are {@link Case}s, each tried once on every contender and protocol. */
abstract class ScenarioSuite implements Suite {
    /** Dubbo's default pool, less its dump of all threads, which would pause every contender in that JVM. */
    static final String FIXED = "threadpool=fixed dump.enable=false";

    static final String STOCK_EAGER = "threadpool=eager queues=1000 dump.enable=false";

    abstract List<Case> cases();

    /** The same names, in the same order, for every scenario. */
    abstract List<Contender> contenders(Scenario scenario);

    /** What a case's chart shows of its first flow. */
    abstract Figure charted(String flow);

    @Override
    public List<String> rows() {
        return cases().stream().map(Case::row).toList();
    }

    @Override
    public List<String> pools() {
        return contenders(cases().get(0).scenario()).stream()
                .map(Contender::name)
                .toList();
    }

    @Override
    public void run(Plan plan, Results results) throws IOException, InterruptedException {
        List<Case> cases = plan.value("--case=")
                .map(text -> List.of(new Case("case", "A case from the command line", text)))
                .orElse(cases().stream()
                        .filter(subject -> plan.hasRow(subject.row()))
                        .toList());
        Table summary = new Table(CasePage.headings(
                List.of("Row", "Protocol", "Figure", "Target for ours"),
                chosen(cases.get(0).scenario(), plan)));
        try (Stage stage = new Stage(scenario -> chosen(scenario, plan), plan, results)) {
            for (String protocol : plan.protocols()) {
                for (Case subject : cases) {
                    if (protocol.equals("triple")
                            && subject.scenario().flows().stream().anyMatch(Flow::old)) {
                        continue; // Dubbo 2.7 has no Triple.
                    }
                    results.progress(subject.row() + ", " + protocol);
                    Scenario scenario = subject.scenario();
                    CasePage page = new CasePage(
                            subject, protocol, stage.run(scenario, protocol.equals("triple") ? "tri" : protocol));
                    page.save(results, charted(scenario.flows().get(0).name()), plan.has("--seconds"));
                    page.summarise(summary);
                }
            }
        }
        if (cases.size() > 1) {
            boolean whole = plan.rows().isEmpty() && plan.protocols().size() > 1;
            results.page(whole ? "summary" : "summary-of-some", "Every target", summary.toString());
        }
    }

    private List<Contender> chosen(Scenario scenario, Plan plan) {
        String extra = plan.value("--set=").map(settings -> " " + settings).orElse("");
        return contenders(scenario).stream()
                .filter(contender -> plan.hasPool(contender.name()))
                .map(contender -> contender.ours()
                        ? new Contender(contender.name(), contender.jars(), contender.settings() + extra)
                        : contender)
                .toList();
    }
}
