<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.turnout</groupId>
    <artifactId>turnout</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>turnout-postgres</artifactId>
  <description>The Postgres port.</description>
  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-sql</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
    </dependency>
    <dependency>
      <groupId>com.ongres.scram</groupId>
      <artifactId>scram-common</artifactId>
      <version>3.2</version>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <version>1.4.4.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
