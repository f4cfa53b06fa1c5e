package dev.elasticpool.compat.apps.promise;

import dev.elasticpool.compat.apps.Crowd;
import dev.elasticpool.compat.apps.Direct;
import dev.elasticpool.compat.apps.Outcomes;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.dubbo.common.Version;
import org.apache.dubbo.config.MethodConfig;
import org.apache.dubbo.config.ProtocolConfig;
import org.apache.dubbo.config.ReferenceConfig;
import org.apache.dubbo.config.ServiceConfig;
import org.apache.dubbo.rpc.RpcContext;
import org.apache.dubbo.rpc.service.GenericService;
import org.apache.dubbo.samples.Greeter;

/** Calls with one request and at most one reply, to services that are exported on every protocol given. */
@SuppressWarnings("deprecation") // Dubbo 2.7 has only RpcContext.getContext().
final class UnaryCalls {
    private final ShopService main = new ShopService("main");

    UnaryCalls(ProtocolConfig... protocols) {
        for (String version : Arrays.asList("1", "2")) {
            ServiceConfig<Shop> branch =
                    Direct.service(Shop.class, "branch", new ShopService("branch " + version), protocols);
            branch.setVersion(version);
            branch.export();
        }
        ServiceConfig<Shop> locked = Direct.service(Shop.class, "locked", new ShopService("locked"), protocols);
        locked.setToken("sesame");
        locked.export();
        ServiceConfig<Shop> narrow = Direct.service(Shop.class, "narrow", new ShopService("narrow"), protocols);
        narrow.setExecutes(1);
        narrow.export();
        // Triple in Dubbo 3.1 gives a call with no group to the service of its interface that was exported last.
        ServiceConfig<Shop> filtered = Direct.service(Shop.class, null, main, protocols);
        filtered.setParameters(new HashMap<>(Collections.singletonMap(UserFilters.KEY, "true")));
        filtered.export();
        Direct.service(Greeter.class, null, name -> "hello " + name, protocols).export();
    }

    void run(ProtocolConfig protocol, boolean badToken) throws Exception {
        String on = protocol.getName() + " ";
        ReferenceConfig<Shop> reference = Direct.reference(Shop.class, null, protocol);
        MethodConfig oneWay = new MethodConfig();
        oneWay.setName("noteOneWay");
        oneWay.setReturn(false);
        reference.setMethods(Collections.singletonList(oneWay));
        if (Version.getVersion().startsWith("2.")) {
            reference.setFilter("promise-replies");
        }
        Shop shop = reference.get();

        shapes(on, shop);
        generic(on, protocol);
        guards(on, protocol, badToken);
        Outcomes.print(
                on + "Dubbo's package",
                () -> Direct.reference(Greeter.class, null, protocol).get().greet("you"));

        main.overtakers.set(0);
        List<String> crowd =
                Crowd.gather(call -> context(shop, "c" + call, true), call -> context(shop, "c" + call, false));
        crowd.forEach(outcome -> Outcomes.print(on + "crowd, context", () -> outcome));
        System.out.println(OrdinaryServices.OVERTAKERS + main.overtakers.get());
        Outcomes.print(
                on + "crowd, every shape",
                () -> Crowd.gather(call -> shop.context(true).isEmpty(), call -> anyShape(shop, call)));
        main.notes.clear();
    }

    void runInJvm() {
        ReferenceConfig<Shop> reference = new ReferenceConfig<>();
        reference.setInterface(Shop.class);
        reference.setScope("local");
        reference.setTimeout(60_000);
        Shop shop = reference.get();
        Outcomes.print("injvm sync", shop::name);
        Outcomes.print("injvm future", () -> shop.later("tea").get());
        Outcomes.print("injvm declared exception", shop::declared);
        Outcomes.print("injvm context", () -> context(shop, "local", false));
    }

    private void shapes(String on, Shop shop) {
        Outcomes.print(on + "sync", shop::name);
        Outcomes.print(on + "null", shop::nothing);
        Outcomes.print(on + "overloads", () -> shop.price(7) + ", " + shop.price("7"));
        Outcomes.print(on + "void", () -> {
            shop.note("noted");
            return main.notes.poll();
        });
        Outcomes.print(on + "one-way", () -> {
            shop.noteOneWay("sent");
            return main.notes.poll(1, TimeUnit.MINUTES);
        });
        Outcomes.print(on + "future", () -> shop.later("tea").get());
        Outcomes.print(on + "failed future", () -> shop.failLater().get());
        Outcomes.print(on + "AsyncContext", () -> byContext(shop, "a"));
        Outcomes.print(on + "declared exception", shop::declared);
        Outcomes.print(on + "undeclared exception", shop::undeclared);
        Outcomes.print(on + "context", () -> context(shop, "b", false));
    }

    private static void generic(String on, ProtocolConfig protocol) {
        ReferenceConfig<GenericService> reference = Direct.reference(GenericService.class, null, protocol);
        reference.setInterface(Shop.class.getName());
        reference.setGeneric("true");
        GenericService generic = reference.get();
        Outcomes.print(on + "generic", () -> generic.$invoke("price", new String[] {"int"}, new Object[] {7}));
        Outcomes.print(on + "generic exception", () -> generic.$invoke("declared", new String[0], new Object[0]));
    }

    private static void guards(String on, ProtocolConfig protocol, boolean badToken) {
        for (String version : Arrays.asList("1", "2")) {
            ReferenceConfig<Shop> branch = Direct.reference(Shop.class, "branch", protocol);
            branch.setVersion(version);
            Outcomes.print(
                    on + "group and version " + version, () -> branch.get().name());
        }
        for (String token : badToken ? Arrays.asList("sesame", "barley") : Collections.singletonList("sesame")) {
            ReferenceConfig<Shop> locked = Direct.reference(Shop.class, "locked", protocol);
            locked.getParameters().put("token", token);
            Outcomes.print(on + "token " + token, () -> locked.get().name());
        }
        Shop narrow = Direct.reference(Shop.class, "narrow", protocol).get();
        Outcomes.print(
                on + "over executes", () -> Crowd.behind(call -> narrow.context(true), () -> narrow.context(false)));
        Outcomes.print(on + "within executes", () -> narrow.context(false));
    }

    private static String anyShape(Shop shop, int call) {
        List<Callable<?>> shapes = Arrays.asList(
                () -> shop.price(call),
                () -> shop.later("tea " + call).get(),
                () -> shop.failLater().get(),
                () -> byContext(shop, "d" + call),
                shop::declared,
                shop::undeclared,
                () -> {
                    shop.note("noted");
                    return "void";
                });
        return Outcomes.of(shapes.get(call % shapes.size()));
    }

    private static String byContext(Shop shop, String order) {
        RpcContext.getContext().setAttachment("order", order);
        return shop.laterByContext("tea");
    }

    private static String context(Shop shop, String order, boolean hold) {
        RpcContext.getContext().setAttachment("order", order);
        String seen = shop.context(hold);
        RpcContext reply = ShopService.reply();
        return seen + " receipt=" + reply.getAttachment("receipt") + " heard=" + reply.getAttachment("heard");
    }
}
