package shell

import "testing"

func TestWithFlag(t *testing.T) {
	for line, want := range map[string]string{
		`comet fix "A b"`:             `comet fix "A b" --as 'a b'`,
		`comet done -- comet version`: `comet done --as 'a b' -- comet version`,
		`echo 测 | comet x >out`:       `echo 测 | comet x --as 'a b' >out`,
		`comet y $(comet z)`:          `comet y $(comet z --as 'a b') --as 'a b'`,
		`comet prime --as=c`:          "",
		`echo comet prime`:            "",
		`comet "unclosed`:             "",
	} {
		if got := WithFlag(line, "comet", "--as", "a b"); got != want {
			t.Errorf("%s gives %s", line, got)
		}
	}
}
