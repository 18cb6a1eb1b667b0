package localhbase

import (
	"encoding/xml"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// ForTests describes the HBase that the tests share. It has Phoenix if it can, lets a test see
// a scanner's lease run out, and gives up durability and peak speed to start and create tables sooner.
func ForTests() Options {
	return Options{
		Phoenix:  IsCurrent(),
		JVMFlags: []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dzookeeper.forceSync=no"},
		Site: map[string]string{
			"hbase.client.scanner.timeout.period": "5000",
			"hbase.server.thread.wakefrequency":   "1000", // how often leases are checked

			// Each step of creating or dropping a table otherwise waits to be batched with others.
			"hbase.assignment.dispatch.wait.msec":          "1",
			"hbase.procedure.remote.dispatcher.delay.msec": "1",
			"hbase.procedure.store.wal.use.hsync":          "false",
			"hbase.hregion.memstore.mslab.enabled":         "false", // 2 MB for each tiny region
		},
	}
}

func siteSettings(o Options, scratch string) map[string]string {
	site := map[string]string{
		"hbase.rootdir":                          "file://" + filepath.Join(scratch, "root"),
		"hbase.tmp.dir":                          filepath.Join(scratch, "tmp"),
		"hbase.fs.tmp.dir":                       filepath.Join(scratch, "staging"),
		"hadoop.tmp.dir":                         filepath.Join(scratch, "hadoop"),
		"hbase.unsafe.stream.capability.enforce": "false",
		"hbase.wal.provider":                     "filesystem",

		"hbase.zookeeper.quorum":              "127.0.0.1",
		"hbase.zookeeper.property.clientPort": strconv.Itoa(o.ZooKeeperPort),
		"hbase.master.ipc.address":            "127.0.0.1",
		"hbase.regionserver.ipc.address":      "127.0.0.1",
		"hbase.master.hostname":               "localhost",
		"hbase.unsafe.regionserver.hostname":  "localhost",
		"hbase.master.port":                   "0",
		"hbase.regionserver.port":             "0",
		"hbase.master.info.port":              "-1",
		"hbase.regionserver.info.port":        "-1",

		// There is no second server to wait for, or to take over from one that a busy machine stalls.
		"hbase.master.wait.on.regionservers.maxtostart": "1",
		"hbase.zookeeper.property.tickTime":             "6000",
		"zookeeper.session.timeout.localHBaseCluster":   "120000",
	}
	if o.Phoenix {
		site["hbase.regionserver.wal.codec"] = "org.apache.hadoop.hbase.regionserver.wal.IndexedWALEditCodec"
	}
	maps.Copy(site, o.Site)
	return site
}

const log4j = `log4j.rootLogger=WARN,stderr
log4j.logger.org.apache.hadoop.hbase.master.HMaster=INFO
log4j.logger.org.apache.hadoop.util.NativeCodeLoader=ERROR
log4j.logger.org.apache.hadoop.metrics2=ERROR
log4j.logger.org.apache.hadoop.hbase.client.ZKConnectionRegistry=ERROR
log4j.appender.stderr=org.apache.log4j.ConsoleAppender
log4j.appender.stderr.Target=System.err
log4j.appender.stderr.layout=org.apache.log4j.PatternLayout
log4j.appender.stderr.layout.ConversionPattern=%d{ISO8601} %p %c{1}: %m%n
`

// writeConf writes the folder that goes first on the class path, and returns its path.
func writeConf(o Options, scratch string) (string, error) {
	conf := filepath.Join(scratch, "conf")
	return conf, errors.Join(
		os.Mkdir(conf, 0o755),
		writeSettings(filepath.Join(conf, "hbase-site.xml"), siteSettings(o, scratch)),
		writeSettings(filepath.Join(conf, "core-site.xml"), o.CoreSite),
		os.WriteFile(filepath.Join(conf, "log4j.properties"), []byte(log4j), 0o644),
	)
}

func writeSettings(path string, settings map[string]string) error {
	type property struct {
		Name  string `xml:"name"`
		Value string `xml:"value"`
	}
	var doc struct {
		XMLName    xml.Name   `xml:"configuration"`
		Properties []property `xml:"property"`
	}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		doc.Properties = append(doc.Properties, property{name, settings[name]})
	}
	text, err := xml.MarshalIndent(doc, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// javaFlags are what HBase's server and client both need on Java 17.
func javaFlags() []string {
	flags := []string{
		"-Djava.net.preferIPv4Stack=true",
		"-Dorg.apache.hbase.thirdparty.io.netty.tryReflectionSetAccessible=true",
		"--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
	}
	for _, pkg := range []string{
		"java.io", "java.nio", "sun.nio.ch", "java.lang", "java.lang.reflect",
		"java.util", "java.util.concurrent", "jdk.internal.ref",
	} {
		flags = append(flags, "--add-opens=java.base/"+pkg+"=ALL-UNNAMED")
	}
	return flags
}
