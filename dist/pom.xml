<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.turnout</groupId>
    <artifactId>turnout</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>turnout-dist</artifactId>
  <description>The jar for spark-submit, and the tarball.</description>

  <dependencies>
    <dependency>
      <groupId>dev.turnout</groupId>
      <artifactId>turnout-app</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.12</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-mllib_2.12</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- The language detector needs a newer one than Spark's 14. -->
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>18.0</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>shade</goal></goals>
            <configuration>
              <outputFile>${project.build.directory}/turnout.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <!-- Spark brings these, and its copies must be the only ones. -->
                <excludes>
                  <exclude>org.apache.spark:spark-tags_2.12</exclude>
                  <exclude>org.scala-lang:*</exclude>
                  <exclude>com.fasterxml.jackson.core:*</exclude>
                  <exclude>org.slf4j:*</exclude>
                  <exclude>com.esotericsoftware:*</exclude>
                  <exclude>org.objenesis:*</exclude>
                  <exclude>com.github.luben:*</exclude>
                  <exclude>org.xerial.snappy:*</exclude>
                  <exclude>org.lz4:*</exclude>
                  <exclude>at.yawk.lz4:*</exclude>
                  <exclude>org.tukaani:*</exclude>
                  <exclude>com.google.code.findbugs:*</exclude>
                  <exclude>io.dropwizard.metrics:*</exclude>
                  <exclude>org.apache.hadoop:hadoop-client-*</exclude>
                  <exclude>org.antlr:*</exclude>
                  <exclude>org.apache.avro:*</exclude>
                </excludes>
              </artifactSet>
              <!-- Spark brings older copies of these. -->
              <relocations>
                <relocation><pattern>org.apache.commons.compress</pattern><shadedPattern>dev.turnout.shaded.compress</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.io</pattern><shadedPattern>dev.turnout.shaded.io</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.csv</pattern><shadedPattern>dev.turnout.shaded.csv</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.codec</pattern><shadedPattern>dev.turnout.shaded.codec</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.lang3</pattern><shadedPattern>dev.turnout.shaded.lang3</shadedPattern></relocation>
                <relocation><pattern>okio</pattern><shadedPattern>dev.turnout.shaded.okio</shadedPattern></relocation>
                <relocation><pattern>com.google.common</pattern><shadedPattern>dev.turnout.shaded.guava</shadedPattern></relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>**/module-info.class</exclude>
                    <exclude>log4j*.properties</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>org.webjars.npm:echarts</artifact>
                  <includes><include>**/dist/echarts.min.js</include><include>**/LICENSE</include><include>**/NOTICE</include></includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>reference.conf</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.turnout.app.Main</mainClass>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <finalName>turnout-${project.version}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <descriptors><descriptor>tarball.xml</descriptor></descriptors>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
