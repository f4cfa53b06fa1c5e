package dev.elasticpool.bench.rpc;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;

/** A few connections for handlers to wait for. */
interface Database {
    /** Holds a connection for a time, which is read once the connection is had. */
    void query(LongSupplier millis) throws InterruptedException, SQLException;

    /** Connections go to handlers in the order that they asked. */
    static Database fair(int connections) {
        Semaphore free = new Semaphore(connections, true);
        return millis -> {
            free.acquire();
            try {
                Thread.sleep(millis.getAsLong());
            } finally {
                free.release();
            }
        };
    }

    /** HikariCP with its defaults, on an H2 database in memory whose query sleeps. */
    static Database hikari(int connections) throws SQLException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        pool.setMaximumPoolSize(connections);
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE ALIAS PAUSE FOR 'java.lang.Thread.sleep(long)'");
        }
        return millis -> {
            try (Connection connection = pool.getConnection();
                    PreparedStatement statement = connection.prepareStatement("CALL PAUSE(?)")) {
                statement.setLong(1, millis.getAsLong());
                statement.execute();
            }
        };
    }
}
