package dev.elasticpool.bench.rpc;

import com.alibaba.csp.sentinel.adapter.dubbo3.DubboUtils;
import com.alibaba.csp.sentinel.adapter.dubbo3.config.DubboAdapterGlobalConfig;
import com.alibaba.csp.sentinel.slots.block.RuleConstant;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRule;
import com.alibaba.csp.sentinel.slots.block.flow.FlowRuleManager;
import com.alibaba.csp.sentinel.slots.system.SystemRule;
import com.alibaba.csp.sentinel.slots.system.SystemRuleManager;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Gives Sentinel's adapter its rules, which hold for the whole JVM. With no transport module, Sentinel opens no port.
 *
 * <ul>
 *   <li>{@code sentinel-threads=METHOD/ORIGIN/COUNT,...}: flow rules on calls running at once. A call's origin is its
 *       priority, or else its application.
 *   <li>{@code sentinel-rt=MILLIS} and {@code sentinel-cpu=SHARE}: a system rule on mean response time and CPU use
 * </ul>
 */
final class SentinelRules {
    private SentinelRules() {}

    static void load(Map<String, String> settings) {
        DubboAdapterGlobalConfig.setOriginParser(
                (invoker, call) -> call.getAttachment("call-priority", DubboUtils.getApplication(call, "")));
        FlowRuleManager.loadRules(
                Stream.of(settings.getOrDefault("sentinel-threads", "").split(","))
                        .filter(rule -> !rule.isEmpty())
                        .map(rule -> threadRule(rule.split("/")))
                        .toList());
        SystemRule system = new SystemRule();
        system.setAvgRt(Long.parseLong(settings.getOrDefault("sentinel-rt", "-1")));
        system.setHighestCpuUsage(Double.parseDouble(settings.getOrDefault("sentinel-cpu", "-1")));
        SystemRuleManager.loadRules(List.of(system));
    }

    private static FlowRule threadRule(String[] parts) {
        FlowRule rule = new FlowRule(Work.class.getName() + ":" + parts[0] + "(int)");
        rule.setGrade(RuleConstant.FLOW_GRADE_THREAD);
        rule.setLimitApp(parts[1]);
        rule.setCount(Integer.parseInt(parts[2]));
        return rule;
    }
}
