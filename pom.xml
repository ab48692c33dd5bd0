<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.belay</groupId>
  <artifactId>belay</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <description>Fault tolerance that installs into the scheduler you already run</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0</url>
    </license>
  </licenses>

  <modules>
    <module>cnf</module>
    <module>bundles/api</module>
    <module>bundles/contracts</module>
    <module>bundles/client</module>
    <module>bundles/wrap</module>
    <module>bundles/core</module>
    <module>bundles/plugins</module>
    <module>bundles/faults</module>
    <module>bundles/zookeeper</module>
    <module>bundles/hazelcast</module>
    <module>bundles/disk</module>
    <module>bundles/host-grid</module>
    <module>bundles/interval</module>
    <module>bundles/pairing</module>
    <module>bundles/recovery</module>
    <module>bundles/replay</module>
    <module>examples/policy</module>
    <module>launcher</module>
    <module>cli</module>
    <module>itests</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <!-- Named here so that "mvn spotless:apply" works from the root. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
