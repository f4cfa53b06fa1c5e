package dev.elasticpool.released;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The released types keep their modifiers, supertypes, and public and protected members. */
class ReleasedMembersTest {
    /** As text, so that a refactoring tool does not move the test along with a type. */
    private static final List<String> TYPES = List.of(
            "dev.elasticpool.EagerThreadPool",
            "dev.elasticpool.AggressiveThreadPool",
            "dev.elasticpool.AdaptiveCoreThreadPool",
            "dev.elasticpool.executor.ElasticExecutor",
            "dev.elasticpool.executor.ElasticExecutorBuilder",
            "dev.elasticpool.executor.PoolStatistics");

    @Test
    void noneIsLostOrChanged() throws ClassNotFoundException, IOException {
        List<String> facts = new ArrayList<>();
        for (String name : TYPES) {
            Class<?> type = Class.forName(name);
            Stream.of(
                            Stream.of(type.toGenericString()),
                            supertypes(type).map(supertype -> "is a " + supertype.getTypeName()),
                            visible(type.getDeclaredConstructors(), Constructor::toGenericString),
                            visible(type.getDeclaredMethods(), Method::toGenericString),
                            visible(type.getDeclaredFields(), Field::toGenericString))
                    .flatMap(Function.identity())
                    .forEach(fact -> facts.add(type.getSimpleName() + ": " + fact.replace(name + ".", "")));
        }
        Baseline.assertKept("members.txt", facts);
    }

    private static Stream<Type> supertypes(Class<?> type) {
        return Stream.concat(Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()));
    }

    /** Leaves out {@code synchronized}, which is no part of a signature. */
    private static <M extends Member> Stream<String> visible(M[] members, Function<M, String> signature) {
        return Arrays.stream(members)
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member -> !member.isSynthetic())
                .map(member -> signature.apply(member).replace(" synchronized ", " "));
    }
}
