<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.turnout</groupId>
    <artifactId>turnout</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>turnout-batch-layer</artifactId>
  <description>The master dataset, and the recomputation of every view from it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.typesafe.akka</groupId>
      <artifactId>akka-actor-typed_2.12</artifactId>
    </dependency>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_2.12</artifactId>
    </dependency>
  </dependencies>
</project>
