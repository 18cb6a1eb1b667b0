import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/**
 * The benchmark's Java side: one Phoenix connection and HBase's Admin, kept warm.
 *
 * <p>A request is a line of tab-separated fields. Its reply is any number of "row" lines, then one
 * "ok" or "error" line. The program ends with its input.
 */
public class Phoenix {
  private static final String SEALED = "hsqld.bench.sealed";
  private static final int ROWS_PER_COMMIT = 5000;

  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private final java.sql.Connection phoenix;
  private final Admin admin;

  private Phoenix() throws Exception {
    Properties settings = new Properties();
    settings.setProperty("phoenix.mutate.batchSize", "1000");
    phoenix = DriverManager.getConnection("jdbc:phoenix", settings);
    admin = ConnectionFactory.createConnection().getAdmin();
  }

  public static void main(String[] args) throws Exception {
    try {
      new Phoenix().serve();
    } catch (Exception e) {
      System.err.println("Phoenix: " + e);
    }
    Runtime.getRuntime().halt(0); // the clients' threads would keep the JVM alive
  }

  private void serve() throws Exception {
    for (String line; (line = in.readLine()) != null; out.flush()) {
      List<String> fields = Arrays.asList(line.split("\t", -1));
      try {
        out.println("ok\t" + handle(fields.get(0), fields.subList(1, fields.size())));
      } catch (Exception e) {
        out.println("error\t" + e.toString().lines().findFirst().orElseThrow());
      }
    }
  }

  private Object handle(String verb, List<String> args) throws Exception {
    return switch (verb) {
      case "port" -> admin.getRegionServers().iterator().next().getPort();
      case "sealed" -> isSealed(TableName.valueOf(args.get(0)));
      case "seal" -> seal(TableName.valueOf(args.get(0)));
      case "execute" -> execute(args.get(0));
      case "upsert" -> upsert(args.get(0));
      case "time", "answer" -> query(args.get(0), args.subList(1, args.size()), verb.equals("answer"));
      default -> throw new IllegalArgumentException("unknown request " + verb);
    };
  }

  private boolean isSealed(TableName table) throws Exception {
    return admin.tableExists(table) && admin.getDescriptor(table).getValue(SEALED) != null;
  }

  /** Flushes and major-compacts a table, then marks it as wholly loaded. */
  private boolean seal(TableName table) throws Exception {
    admin.flush(table);
    long asked = System.currentTimeMillis();
    admin.majorCompact(table);
    while (!isCompactedSince(table, asked)) {
      if (System.currentTimeMillis() - asked > 600_000) {
        throw new IllegalStateException(table + " was not compacted within 10 minutes");
      }
      Thread.sleep(200);
    }
    admin.modifyTable(TableDescriptorBuilder.newBuilder(admin.getDescriptor(table)).setValue(SEALED, "true").build());
    return true;
  }

  private boolean isCompactedSince(TableName table, long time) throws Exception {
    for (ServerName server : admin.getRegionServers()) {
      for (RegionMetrics region : admin.getRegionMetrics(server, table)) {
        if (region.getStoreFileCount() > 0 && region.getLastMajorCompactionTimestamp() < time) {
          return false;
        }
      }
    }
    return true;
  }

  private int execute(String sql) throws SQLException {
    try (Statement statement = phoenix.createStatement()) {
      return statement.executeUpdate(sql);
    }
  }

  /** Runs sql on each of the lines that follow, up to an empty one. */
  private long upsert(String sql) throws Exception {
    long rows = 0;
    String line = in.readLine();
    try (PreparedStatement statement = phoenix.prepareStatement(sql)) {
      for (; !line.isEmpty(); line = in.readLine()) {
        bind(statement, Arrays.asList(line.split("\t", -1))).executeUpdate();
        if (++rows % ROWS_PER_COMMIT == 0) {
          phoenix.commit();
        }
      }
    } finally {
      while (!line.isEmpty()) { // after a failure, the other rows must not be taken for requests
        line = in.readLine();
      }
    }
    phoenix.commit();
    return rows;
  }

  private static PreparedStatement bind(PreparedStatement statement, List<String> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i);
      statement.setObject(i + 1, value.chars().allMatch(Character::isDigit) ? Long.valueOf(value) : value);
    }
    return statement;
  }

  /** Reads every value of a query's answer, and returns the nanoseconds taken and the row count. */
  private String query(String sql, List<String> args, boolean print) throws SQLException {
    if (!args.isEmpty() && !prepared.containsKey(sql)) {
      prepared.put(sql, phoenix.prepareStatement(sql));
    }
    PreparedStatement bound = args.isEmpty() ? null : bind(prepared.get(sql), args);
    long rows = 0;
    long start = System.nanoTime();
    try (Statement plain = bound == null ? phoenix.createStatement() : null;
        ResultSet result = bound == null ? plain.executeQuery(sql) : bound.executeQuery()) {
      Object[] values = new Object[result.getMetaData().getColumnCount()];
      for (; result.next(); rows++) {
        for (int i = 0; i < values.length; i++) {
          values[i] = result.getObject(i + 1);
        }
        if (print) {
          printRow(values);
        }
      }
    }
    return (System.nanoTime() - start) + "\t" + rows;
  }

  private void printRow(Object[] values) {
    StringBuilder line = new StringBuilder("row");
    for (Object value : values) {
      line.append('\t').append(value == null ? "NULL" : value);
    }
    out.println(line);
  }
}
