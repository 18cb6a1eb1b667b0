import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.RegionMetrics;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.BufferedMutator;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * The benchmark's Java side: one Phoenix connection and HBase's Admin, kept warm.
 *
 * <p>A request is a line of tab-separated fields. Its reply is any number of "row" lines, then one
 * "ok" or "error" line. The program ends with its input.
 */
public class Phoenix {
  private static final String SEALED = "hsqld.bench.sealed";
  private static final int ROWS_PER_COMMIT = 5000;
  private static final Pattern DECIMAL = Pattern.compile("-?\\d+\\.\\d+");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  private final BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
  private final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
  private final Map<String, PreparedStatement> prepared = new HashMap<>();
  private final java.sql.Connection phoenix;
  private final Admin admin;
  private java.sql.Connection gateway;
  private java.sql.Connection asked;

  private Phoenix() throws Exception {
    Properties settings = new Properties();
    settings.setProperty("phoenix.mutate.batchSize", "1000");
    asked = phoenix = DriverManager.getConnection("jdbc:phoenix", settings);
    admin = ConnectionFactory.createConnection().getAdmin();
  }

  public static void main(String[] args) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC")); // the zone of Phoenix's date literals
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
      case "put" -> put(TableName.valueOf(args.get(0)));
      case "ask" -> ask(args);
      case "crowd" -> crowd(args);
      case "time", "answer" -> query(args.get(0), args.subList(1, args.size()), verb.equals("answer"));
      default -> throw new IllegalArgumentException("unknown request " + verb);
    };
  }

  /** Sends the next plain queries to the gateway, given its URL and Connector/J's jar, or else to Phoenix. */
  private boolean ask(List<String> args) throws Exception {
    if (!args.isEmpty() && gateway == null) {
      ClassLoader loader = new URLClassLoader(new URL[] {Path.of(args.get(1)).toUri().toURL()});
      Driver driver = (Driver) loader.loadClass("com.mysql.cj.jdbc.Driver").getConstructor().newInstance();
      gateway = driver.connect(args.get(0), new Properties());
    }
    asked = args.isEmpty() ? phoenix : gateway;
    return true;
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
    phoenix.setAutoCommit(true); // so that an UPSERT SELECT commits in batches
    try (Statement statement = phoenix.createStatement()) {
      return statement.executeUpdate(sql);
    } finally {
      phoenix.setAutoCommit(false);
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

  /** Writes the lines that follow, up to an empty one, as a Java program does without SQL. */
  private long put(TableName table) throws Exception {
    byte[] family = Bytes.toBytes("d");
    long rows = 0;
    try (BufferedMutator mutator = admin.getConnection().getBufferedMutator(table)) {
      for (String line; !(line = in.readLine()).isEmpty(); rows++) {
        String[] f = line.split("\t", -1);
        mutator.mutate(new Put(Bytes.add(Bytes.toBytes(f[0]), Bytes.toBytes(Long.parseLong(f[1]))))
            .addColumn(family, Bytes.toBytes("ip"), Bytes.toBytes(f[2]))
            .addColumn(family, Bytes.toBytes("page"), Bytes.toBytes(f[3]))
            .addColumn(family, Bytes.toBytes("status"), Bytes.toBytes(Integer.parseInt(f[4])))
            .addColumn(family, Bytes.toBytes("bytes"), Bytes.toBytes(Integer.parseInt(f[5])))
            .addColumn(family, Bytes.toBytes("agent"), Bytes.toBytes(f[6])));
      }
    }
    return rows;
  }

  /**
   * Runs many clients at once and prints the nanoseconds of each query. The arguments are the
   * clients, their milliseconds, the points to a chart, the point query with two values, and the charts.
   */
  private int crowd(List<String> args) throws Exception {
    int clients = Integer.parseInt(args.get(0));
    long end = System.currentTimeMillis() + Long.parseLong(args.get(1));
    List<String> charts = args.subList(6, args.size());
    List<Callable<Object>> work = new ArrayList<>();
    for (int i = 0; i < clients; i++) {
      int first = i;
      work.add(() -> {
        try (java.sql.Connection own = DriverManager.getConnection("jdbc:phoenix");
            PreparedStatement point = bind(own.prepareStatement(args.get(3)), args.subList(4, 6))) {
          for (int chart = first; System.currentTimeMillis() < end; chart++) {
            try (PreparedStatement statement = own.prepareStatement(charts.get(chart % charts.size()))) {
              printTime(statement);
            }
            for (int n = Integer.parseInt(args.get(2)); n > 0; n--) {
              printTime(point);
            }
          }
        }
        return null;
      });
    }
    ExecutorService threads = Executors.newFixedThreadPool(clients);
    for (Future<Object> client : threads.invokeAll(work)) {
      client.get();
    }
    threads.shutdown();
    return clients;
  }

  private void printTime(PreparedStatement statement) throws SQLException {
    long start = System.nanoTime();
    try (ResultSet result = statement.executeQuery()) {
      read(result, false);
    }
    out.println("row\t" + (System.nanoTime() - start));
  }

  private static PreparedStatement bind(PreparedStatement statement, List<String> values) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      statement.setObject(i + 1, parse(values.get(i)));
    }
    return statement;
  }

  private static Object parse(String value) {
    if (value.chars().allMatch(Character::isDigit)) {
      return Long.valueOf(value);
    }
    if (DECIMAL.matcher(value).matches()) {
      return new BigDecimal(value);
    }
    return DATE.matcher(value).matches() ? java.sql.Date.valueOf(value) : value;
  }

  /** Reads every value of a query's answer, and returns the nanoseconds taken and the row count. */
  private String query(String sql, List<String> args, boolean print) throws SQLException {
    if (!args.isEmpty() && !prepared.containsKey(sql)) {
      prepared.put(sql, phoenix.prepareStatement(sql));
    }
    PreparedStatement bound = args.isEmpty() ? null : bind(prepared.get(sql), args);
    long rows;
    long start = System.nanoTime();
    try (Statement plain = bound == null ? asked.createStatement() : null;
        ResultSet result = bound == null ? plain.executeQuery(sql) : bound.executeQuery()) {
      rows = read(result, print);
    }
    return (System.nanoTime() - start) + "\t" + rows;
  }

  private long read(ResultSet result, boolean print) throws SQLException {
    Object[] values = new Object[result.getMetaData().getColumnCount()];
    long rows = 0;
    for (; result.next(); rows++) {
      for (int i = 0; i < values.length; i++) {
        values[i] = result.getObject(i + 1);
      }
      if (print) {
        printRow(values);
      }
    }
    return rows;
  }

  private void printRow(Object[] values) {
    StringBuilder line = new StringBuilder("row");
    for (Object value : values) {
      line.append('\t').append(value == null ? "NULL" : value);
    }
    out.println(line);
  }
}
