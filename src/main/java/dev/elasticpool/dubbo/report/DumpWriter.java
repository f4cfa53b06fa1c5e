package dev.elasticpool.dubbo.report;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.internal.pool.Pool;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;

/** Internal. Writes a pool's {@link StackReport} to a file, as {@code dump.enable} and {@code dump.directory} say. */
public final class DumpWriter {
    /** As in Dubbo, but for each pool. */
    static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(10);

    private static final Logger LOG = LoggerFactory.getLogger(DumpWriter.class);
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss.SSS");

    private final int port;
    private final LongSupplier clock;

    private volatile boolean enabled;
    private volatile String directory = "";

    /** One reporter thread at a time calls this class, though not always the same one. */
    private volatile long dueAt;

    DumpWriter(int port, LongSupplier clock) {
        this.port = port;
        this.clock = clock;
        dueAt = clock.getAsLong();
    }

    public void configure(Settings settings) {
        enabled = settings.get(Keys.DUMP);
        String folder = settings.get(Keys.DUMP_DIRECTORY);
        directory = folder.isEmpty() ? System.getProperty("user.home") : folder;
    }

    void writeIfDue(Pool pool) {
        long now = clock.getAsLong();
        if (!enabled || now - dueAt < 0) {
            return;
        }
        dueAt = now + INTERVAL_NANOS;
        StackReport report = new StackReport(pool);
        // Starts as Dubbo's file names do, for those who collect them.
        String name = "Dubbo_JStack.log." + STAMP.format(LocalDateTime.now(ZoneId.systemDefault())) + "." + port;
        try {
            Path file = Files.createDirectories(Paths.get(directory)).resolve(name);
            Files.write(file, report.text().getBytes(StandardCharsets.UTF_8));
            LOG.warn(report.headline() + ". Stacks are in " + UserText.printable(file));
        } catch (IOException | InvalidPathException failure) {
            LOG.error(
                    report.headline() + ". Stacks could not be written to dump.directory="
                            + UserText.printable(directory),
                    failure);
        }
    }
}
