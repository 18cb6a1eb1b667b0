import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.*;
import org.apache.hadoop.hbase.io.hfile.HFile;
import org.apache.hadoop.hbase.io.hfile.HFileContextBuilder;
import org.apache.hadoop.hbase.security.access.Permission;
import org.apache.hadoop.hbase.security.access.UserPermission;
import org.apache.hadoop.hbase.tool.BulkLoadHFiles;
import org.apache.hadoop.hbase.util.Bytes;

/** Changes tables with HBase's own client. It answers each line "VERB TABLE ARGUMENT.." with "ok" or a failure. */
public class Operator {
  static final Configuration conf = HBaseConfiguration.create();
  static final byte[] F = bytes("f"), COLOR = bytes("color"), N = bytes("n");
  static Connection connection;
  static Admin admin;
  static String scratch;

  public static void main(String[] args) throws Exception {
    scratch = args[0];
    conf.setInt("hbase.client.pause", 20);
    conf.setInt("hbase.client.retries.number", 60);
    conf.setInt("hbase.client.sync.wait.timeout.msec", 60_000);
    connection = ConnectionFactory.createConnection(conf);
    admin = connection.getAdmin();
    var lines = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = lines.readLine()) != null; ) {
      String[] words = line.split(" ");
      try (Table table = connection.getTable(TableName.valueOf(words[1]))) {
        run(table, table.getName(), words);
        System.out.println("ok");
      } catch (Exception e) {
        System.out.println(e.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  static void run(Table table, TableName name, String[] w) throws Exception {
    switch (w[0]) {
      case "put" -> table.put(new Put(bytes(w[2])).addColumn(F, COLOR, bytes(w[3])).addColumn(F, N, bytes(w[4]))
          .setDurability(Durability.valueOf(w[5])));
      case "increment" -> table.incrementColumnValue(bytes(w[2]), F, bytes("hits"), 1);
      case "append" -> table.append(new Append(bytes(w[2])).addColumn(F, N, bytes(w[3])));
      case "bulkload" -> bulkLoad(name, bytes(w[2]), bytes(w[3]), bytes(w[4]));
      case "compact" -> compact(name);
      case "alter" -> admin.modifyColumnFamily(name, ColumnFamilyDescriptorBuilder
          .newBuilder(admin.getDescriptor(name).getColumnFamily(bytes(w[2]))).setValue(w[3], w[4]).build());
      case "add-family" -> admin.addColumnFamily(name, ColumnFamilyDescriptorBuilder.of(w[2]));
      case "delete-family" -> admin.deleteColumnFamily(name, bytes(w[2]));
      case "coprocessor" -> admin.modifyTable(TableDescriptorBuilder.newBuilder(admin.getDescriptor(name)).setCoprocessor(w[2]).build());
      case "disable" -> admin.disableTable(name);
      case "enable" -> admin.enableTable(name);
      case "snapshot" -> admin.snapshot(w[2], name);
      case "restore" -> admin.restoreSnapshot(w[2], false);
      case "clone" -> admin.cloneSnapshot(w[2], name);
      case "delete-snapshot" -> admin.deleteSnapshot(w[2]);
      case "grant" -> admin.grant(rights(Permission.newBuilder(name), w), true);
      case "grant-cell" -> admin.grant(rights(Permission.newBuilder(name).withFamily(F).withQualifier(bytes(w[4])), w), true);
      case "grant-all" -> admin.grant(rights(Permission.newBuilder(), w), true);
      case "revoke" -> admin.revoke(rights(Permission.newBuilder(name), w));
      case "revoke-all" -> admin.revoke(rights(Permission.newBuilder(), w));
      default -> throw new IllegalArgumentException(w[0]);
    }
  }

  static UserPermission rights(Permission.Builder scope, String[] w) {
    return new UserPermission(w[2], scope.withActionCodes(bytes(w[3])).build());
  }

  static void bulkLoad(TableName name, byte[] key, byte[] color, byte[] n) throws Exception {
    Path folder = new Path(Files.createTempDirectory(java.nio.file.Path.of(scratch), "load").toUri());
    try (HFile.Writer writer = HFile.getWriterFactoryNoCache(conf).withPath(folder.getFileSystem(conf), new Path(folder, "f/cells"))
        .withFileContext(new HFileContextBuilder().build()).create()) {
      writer.append(new KeyValue(key, F, COLOR, System.currentTimeMillis(), color));
      writer.append(new KeyValue(key, F, N, System.currentTimeMillis(), n));
    }
    BulkLoadHFiles.create(conf).bulkLoad(name, folder);
  }

  static void compact(TableName name) throws Exception {
    long asked = System.currentTimeMillis();
    admin.flush(name);
    admin.majorCompact(name);
    while (admin.getCompactionState(name) != CompactionState.NONE || !compactedSince(name, asked)) {
      if (System.currentTimeMillis() > asked + 60_000) {
        throw new IllegalStateException("no compaction has run");
      }
      Thread.sleep(20);
    }
  }

  static boolean compactedSince(TableName name, long time) throws Exception {
    for (var server : admin.getRegionServers()) {
      if (admin.getRegionMetrics(server, name).stream().anyMatch(region -> region.getLastMajorCompactionTimestamp() >= time)) {
        return true;
      }
    }
    return false;
  }

  static byte[] bytes(String text) {
    return Bytes.toBytes(text);
  }
}
