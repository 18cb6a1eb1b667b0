import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs in Phoenix its arguments and then standard input: a statement a line, paragraphs at once.
 * For each SELECT it prints a paragraph: the statement, and then a line for each row.
 */
public class Answers {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(ZoneOffset.UTC);

  public static void main(String[] args) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    // The first connection makes Phoenix's own tables.
    try (Connection first = DriverManager.getConnection("jdbc:phoenix")) {
      for (String sql : args) {
        first.createStatement().execute(sql);
      }
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<String>> answers = new ArrayList<>();
    for (String paragraph : new String(System.in.readAllBytes(), "UTF-8").split("\n\n")) {
      answers.add(CompletableFuture.supplyAsync(() -> run(paragraph), threads));
    }
    for (CompletableFuture<String> answer : answers) {
      System.out.write(answer.join().getBytes("UTF-8"));
    }
    System.out.flush();
    Runtime.getRuntime().halt(0); // Phoenix's threads would linger
  }

  private static String run(String paragraph) {
    StringBuilder out = new StringBuilder();
    String current = "";
    try (Connection connection = DriverManager.getConnection("jdbc:phoenix")) {
      connection.setAutoCommit(true);
      for (String sql : paragraph.lines().filter(line -> !line.startsWith("--")).toList()) {
        current = sql;
        try (Statement statement = connection.createStatement()) {
          if (statement.execute(sql)) {
            print(sql, statement.getResultSet(), out);
          }
        }
      }
    } catch (SQLException | RuntimeException e) {
      System.err.println(current + "\n" + e);
      Runtime.getRuntime().halt(1);
    }
    return out.toString();
  }

  private static void print(String sql, ResultSet rows, StringBuilder out) throws SQLException {
    out.append(sql).append('\n');
    while (rows.next()) {
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        out.append('|').append(spell(rows.getObject(i)));
      }
      out.append('\n');
    }
    out.append('\n');
  }

  private static String spell(Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof Boolean truth) {
      return truth ? "1" : "0";
    } else if (value instanceof Number number) {
      return new BigDecimal(number.toString()).stripTrailingZeros().toPlainString();
    } else if (value instanceof Timestamp time) {
      return TIME.format(time.toInstant());
    } else if (value instanceof java.util.Date time) {
      return TIME.format(java.time.Instant.ofEpochMilli(time.getTime()));
    }
    return "'" + value + "'";
  }
}
