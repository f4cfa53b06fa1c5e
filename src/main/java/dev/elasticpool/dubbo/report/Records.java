package dev.elasticpool.dubbo.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.elasticpool.internal.UserText;
import dev.elasticpool.settings.Keys;
import dev.elasticpool.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.dubbo.common.logger.Logger;
import org.apache.dubbo.common.logger.LoggerFactory;
import org.jspecify.annotations.Nullable;

/** Internal. The records of one pool's overloads and stalls, which are text files in {@code dump.directory}. */
public final class Records {
    static final int MOST_RECORDS = 50;
    static final int MOST_BYTES = 256 * 1024;
    static final String BEGAN = "Began: ";
    static final String ENDED = "Ended: ";

    /** As Dubbo's dumps begin, for those who collect them. */
    private static final String PREFIX = "Dubbo_JStack.log.";

    private static final String CUT = "\n(The rest is left out.)\n";
    private static final DateTimeFormatter STAMP = DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss.SSS");
    private static final Pattern LENGTH = Pattern.compile(", after (\\d{1,9}) s");
    private static final Logger LOG = LoggerFactory.getLogger(Records.class);

    private final String poolId;
    private final int port;

    private volatile boolean enabled;
    private volatile String directory = "";

    // The reporter's alone.
    private @Nullable Path written;
    private boolean failing;

    /** Internal. What the first lines of a record say. */
    public static final class Summary {
        public final Path file;
        public final String headline;
        public final String began;
        public final String ended;

        private Summary(Path file, String headline, String began, String ended) {
            this.file = file;
            this.headline = UserText.printable(headline);
            this.began = UserText.printable(began);
            this.ended = UserText.printable(ended);
        }

        /** One that never ended may have ended the process, and so counts as the longest. */
        private int seconds() {
            Matcher length = LENGTH.matcher(ended);
            return length.find() ? Integer.parseInt(length.group(1)) : Integer.MAX_VALUE;
        }
    }

    Records(String poolId, int port) {
        this.poolId = poolId;
        this.port = port;
    }

    static String firstWords(String poolId) {
        return "Pool " + poolId + ": ";
    }

    public void configure(Settings settings) {
        enabled = settings.get(Keys.DUMP);
        String folder = settings.get(Keys.DUMP_DIRECTORY);
        directory = folder.isEmpty() ? System.getProperty("user.home") : folder;
    }

    public boolean isEnabled() {
        return enabled;
    }

    /** Writes an incident's record, or replaces it. A reader, or a full disk, never leaves half of one. */
    void write(Incident incident) {
        try {
            Path file = Files.createDirectories(Paths.get(directory))
                    .resolve(PREFIX + STAMP.format(incident.began) + "." + port);
            Path draft = file.resolveSibling("." + file.getFileName() + ".tmp");
            try {
                Files.write(draft, bounded(incident.text()));
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
            failing = false;
            Path earlier = written;
            if (!file.equals(earlier)) {
                written = file;
                LOG.warn(firstWords(poolId) + "the record is kept up to date until the trouble ends. Stacks are in "
                        + UserText.printable(file));
                if (earlier != null && earlier.endsWith(file.getFileName()) && isOtherFile(earlier, file)) {
                    Files.delete(earlier); // dump.directory has changed, and that copy would never be finished.
                }
                prune();
            }
        } catch (IOException | InvalidPathException failure) {
            if (!failing) {
                LOG.error(
                        firstWords(poolId) + "Stacks could not be written to dump.directory="
                                + UserText.printable(directory),
                        failure);
            }
            failing = true;
        }
    }

    private static boolean isOtherFile(Path earlier, Path file) throws IOException {
        return Files.exists(earlier) && !Files.isSameFile(earlier, file);
    }

    private static byte[] bounded(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        if (bytes.length <= MOST_BYTES) {
            return bytes;
        }
        String start = new String(bytes, 0, MOST_BYTES - CUT.length(), UTF_8);
        return (start.substring(0, Math.max(0, start.lastIndexOf('\n'))) + CUT).getBytes(UTF_8);
    }

    /** The newer half stay. Of the others the shortest go, so that a night of hiccups does not push out an outage. */
    private void prune() throws IOException {
        List<Summary> all = list();
        if (all.size() > MOST_RECORDS) {
            List<Summary> older = all.subList(MOST_RECORDS / 2, all.size());
            older.sort(Comparator.comparingInt(Summary::seconds).reversed());
            for (Summary surplus : all.subList(MOST_RECORDS, all.size())) {
                Files.deleteIfExists(surplus.file);
            }
        }
    }

    /** Newest first, those of earlier runs too. Dubbo's own dumps and other pools' records are left out. */
    public List<Summary> list() throws IOException {
        List<Summary> found = new ArrayList<>();
        Path folder = Paths.get(directory);
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*." + port)) {
                files.forEach(file -> summaryOf(file).ifPresent(found::add));
            }
        }
        found.sort(Comparator.comparing((Summary each) -> each.file).reversed());
        return found;
    }

    private Optional<Summary> summaryOf(Path file) {
        String start = firstWords(poolId);
        try (BufferedReader lines = Files.newBufferedReader(file)) {
            String headline = String.valueOf(lines.readLine());
            String began = String.valueOf(lines.readLine());
            String ended = String.valueOf(lines.readLine());
            return headline.startsWith(start) && began.startsWith(BEGAN) && ended.startsWith(ENDED)
                    ? Optional.of(new Summary(
                            file,
                            headline.substring(start.length()),
                            began.substring(BEGAN.length()),
                            ended.substring(ENDED.length())))
                    : Optional.empty();
        } catch (IOException goneOrNotOurs) {
            return Optional.empty();
        }
    }
}
