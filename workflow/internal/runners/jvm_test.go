package runners_test

import (
	"os"
	"path/filepath"
	"testing"

	"comet/workflow/internal/runners"
)

const (
	debianJars = "/usr/share/maven-repo"
	javaPrice  = "src/test/java/shop/PriceTest.java"
)

// testJavaBuild runs what Maven and Gradle have in common, and leaves a narrowed run that passed as the last one.
func testJavaBuild(t *testing.T, argv []string, needs string) *sample {
	t.Parallel()
	need(t, argv[0])
	if _, err := os.Stat(debianJars + needs); err != nil {
		missing(t, debianJars+needs)
	}
	s := unpack(t, "java")
	quickStart := "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
	s.env = append(s.env, "JAVA_TOOL_OPTIONS="+quickStart)

	o := s.run(runners.Request{Argv: argv}).has("passed shop.CartTest: passes", "failed shop.CartTest: fails",
		"skipped shop.CartTest: skips", "passed shop.PriceTest: one")
	o.failsAt("fails", "src/test/java/shop/CartTest.java:8", "expected:<1> but was:<2>")
	equal(t, "a class's file", javaPrice, o.test("one").File)
	s.run(runners.Request{Argv: argv, Files: []string{javaPrice}, KeepGoing: true}).has("passed shop.PriceTest: one")
	return s
}

func TestMaven(t *testing.T) {
	argv := words("mvn --offline -Dmaven.repo.local=" + debianJars + " test")
	s := testJavaBuild(t, argv, "/org/apache/maven/plugins/maven-surefire-plugin")
	s.write(javaPrice, "package shop;\npublic class PriceTest { Absent absent; }\n")
	o := s.run(runners.Request{Argv: argv}).has("broken "+javaPrice, "partial")
	equal(t, "a compiler error's place", javaPrice+":2", o.Broken[0].Place)
}

func TestGradle(t *testing.T) {
	// Gradle takes long to fill a new home.
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	argv := append(words("gradle --offline --no-daemon -g"), filepath.Join(cache, "comet-ci", "gradle-home"), "test")
	s := testJavaBuild(t, argv, "/junit/junit")
	s.run(runners.Request{Argv: argv, Files: []string{javaPrice}}).isInvalid("up to date")
}
