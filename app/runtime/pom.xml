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
  <artifactId>turnout-runtime</artifactId>
  <description>Puts the layers and the built-in parts together, and runs them.</description>
  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-feeds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-speed-layer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-batch-layer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-serving-layer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-keywords</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-postgres</artifactId>
    </dependency>
  </dependencies>
</project>
