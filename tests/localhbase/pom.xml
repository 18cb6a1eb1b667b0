<?xml version="1.0" encoding="UTF-8"?>
<!-- Nothing is built from this file: it names the jars that a local HBase runs from. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>hsqld</groupId>
  <artifactId>localhbase</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>org.apache.hbase</groupId>
      <artifactId>hbase-server</artifactId>
      <version>${localhbase.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>phoenix</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.phoenix</groupId>
          <artifactId>phoenix-core</artifactId>
          <version>5.2.1</version>
          <exclusions>
            <exclusion><groupId>org.apache.hbase</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>org.apache.phoenix</groupId>
          <artifactId>phoenix-hbase-compat-2.6.0</artifactId>
          <version>5.2.1</version>
          <exclusions>
            <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
        <!-- Phoenix links against a few of its classes and runs no jobs. -->
        <dependency>
          <groupId>org.apache.hbase</groupId>
          <artifactId>hbase-mapreduce</artifactId>
          <version>2.5.10-hadoop3</version>
          <exclusions>
            <exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
