<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.turnout</groupId>
    <artifactId>turnout</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>turnout-stack</artifactId>
  <description>Starts and watches a local Kafka, Cassandra and pipeline.</description>
  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-storage</artifactId>
    </dependency>
  </dependencies>
</project>
