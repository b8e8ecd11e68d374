<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.turnout</groupId>
    <artifactId>turnout</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>turnout-sql</artifactId>
  <description>The SQL compiler, from a script's text to operators, and the formats of the topics that it reads and writes.</description>

  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-csv</artifactId>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.4.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.squareup.wire</groupId>
      <artifactId>wire-schema-jvm</artifactId>
      <version>6.4.7</version>
      <!-- Only its parser and its codec are used, and not what generates code. -->
      <exclusions>
        <exclusion><groupId>com.google.guava</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.palantir.javapoet</groupId><artifactId>*</artifactId></exclusion>
        <exclusion><groupId>com.squareup</groupId><artifactId>kotlinpoet-jvm</artifactId></exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
