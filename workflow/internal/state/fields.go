package state

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"comet/engine/fault"
	"comet/engine/files"
	"comet/engine/text"
)

// Null is how an unset field is written.
const Null = "null"

// field is one key of .comet.yaml. A *text.Opt or **bool may be null.
type field struct {
	key   string
	value any
	clean func(string) (string, error) // nil where the type says it all
	owner string                       // the command that changes it, if `state set` may not
}

func (s *State) fields() []field {
	const transition = "comet guard NAME PHASE --apply"
	workflows := oneOf(Full, Hotfix, Tweak)
	buildModes := oneOf("subagent-driven-development", "executing-plans", "autonomous", "direct")
	confirmations := oneOf("pending", "confirmed")
	return []field{
		{"workflow", &s.Workflow, workflows, "comet state transition NAME preset-escalate"},
		{"phase", &s.Phase, oneOf(Phases()...), transition},
		{"language", &s.Language, oneOf("en", "zh-CN"), ""},
		{"context_compression", &s.ContextCompression, oneOf("off", "beta"), ""},
		{"auto_transition", &s.AutoTransition, nil, ""},
		{"build_mode", &s.BuildMode, buildModes, ""},
		{"tdd_mode", &s.TDDMode, oneOf("tdd", "direct"), ""},
		{"review_mode", &s.ReviewMode, oneOf("off", "standard", "thorough"), ""},
		{"verify_mode", &s.VerifyMode, oneOf("light", "full"), ""},
		{"build_pause", &s.BuildPause, oneOf("plan-ready"), ""},
		{"subagent_dispatch", &s.SubagentDispatch, oneOf("confirmed"), ""},
		{"direct_override", &s.DirectOverride, nil, ""},
		{"isolation", &s.Isolation, oneOf("current", "branch", "worktree"), ""},
		{"bound_branch", &s.BoundBranch, word, "comet state rebind NAME"},
		{"base_ref", &s.BaseRef, word, ""},
		{"created_at", &s.CreatedAt, date, ""},
		{"design_doc", &s.DesignDoc, files.Clean, ""},
		{"plan", &s.Plan, files.Clean, ""},
		{"verification_report", &s.VerificationReport, files.Clean, ""},
		{"handoff_context", &s.HandoffContext, files.Clean, ""},
		{"handoff_hash", &s.HandoffHash, word, ""},
		{"verify_result", &s.VerifyResult, oneOf("pending", "pass", "fail"), transition},
		{"verify_failures", &s.VerifyFailures, nil, "comet state transition NAME verify-fail"},
		{"check_epoch", &s.CheckEpoch, nil, transition},
		{"branch_status", &s.BranchStatus, oneOf("pending", "handled"), ""},
		{"verified_at", &s.VerifiedAt, date, ""},
		{"archive_confirmation", &s.ArchiveConfirmation, confirmations, "comet state transition NAME archive-confirm"},
		{"archived", &s.Archived, nil, "comet archive NAME"},
		{"abandoned", &s.Abandoned, nil, "comet state abandon NAME"},
		{"classic_profile", &s.ClassicProfile, workflows, "comet state transition NAME preset-escalate"},
		{"run_id", &s.RunID, word, "comet state init NAME WORKFLOW"},
		{"state_version", &s.Version, nil, transition},
	}
}

func oneOf(allowed ...string) func(string) (string, error) {
	return func(value string) (string, error) {
		if i := slices.IndexFunc(allowed, func(a string) bool { return strings.EqualFold(a, value) }); i >= 0 {
			return allowed[i], nil
		}
		return "", fmt.Errorf("use one of: %s", strings.Join(allowed, ", "))
	}
}

// word accepts a name that is safe to hand to git as an argument.
func word(value string) (string, error) {
	isOneWord := value != "" && !strings.ContainsAny(value, " \t\r\n") && text.Printable(value) == value
	if !isOneWord || value[0] == '-' || len(value) > 255 {
		return "", fmt.Errorf("use one word of at most 255 bytes that does not start with %q", "-")
	}
	return value, nil
}

func date(value string) (string, error) {
	day := value[:min(len(value), len(time.DateOnly))] // YAML writers may append a time
	runsOn := len(value) > len(day) && !strings.ContainsRune("Tt ", rune(value[len(day)]))
	if _, err := time.Parse(time.DateOnly, day); err != nil || runsOn {
		return "", fmt.Errorf("use a date such as %s", time.DateOnly)
	}
	return day, nil
}

func (f field) get() string {
	switch value := f.value.(type) {
	case *string:
		return *value
	case *text.Opt:
		if *value != "" {
			return string(*value)
		}
	case *int:
		return strconv.Itoa(*value)
	case *bool:
		return strconv.FormatBool(*value)
	case **bool:
		if *value != nil {
			return strconv.FormatBool(**value)
		}
	}
	return Null
}

// clear sets a nullable field to null, and reports whether it is one.
func (f field) clear() bool {
	switch value := f.value.(type) {
	case *text.Opt:
		*value = ""
	case **bool:
		*value = nil
	default:
		return false
	}
	return true
}

func (f field) set(input string) (err error) {
	if input == Null && f.clear() {
		return nil
	}
	clean := f.clean
	if _, isInt := f.value.(*int); isInt {
		clean = count
	} else if clean == nil {
		clean = oneOf("true", "false")
	}
	if input, err = clean(input); err != nil {
		return err
	}
	switch value := f.value.(type) {
	case *string:
		*value = input
	case *text.Opt:
		*value = text.Opt(input)
	case *int:
		*value, err = strconv.Atoi(input)
	case *bool:
		*value = input == "true"
	case **bool:
		*value = new(input == "true")
	}
	return err
}

func count(value string) (string, error) {
	if _, err := strconv.ParseUint(value, 10, 31); err != nil {
		return "", fmt.Errorf("use a whole number, not %s", value)
	}
	return value, nil
}

func (s *State) field(key string) (field, bool) {
	fields := s.fields()
	i := slices.IndexFunc(fields, func(f field) bool { return f.key == key })
	if i < 0 {
		return field{}, false
	}
	return fields[i], true
}

// Get returns a field as text, and whether the state has such a key.
func (s *State) Get(key string) (string, bool) {
	if f, known := s.field(key); known {
		return f.get(), true
	}
	return s.otherKey(key)
}

// Set changes a field as `comet state set` may: never one that a gate depends on.
func (s *State) Set(change, key, value string) error {
	f, known := s.field(key)
	if key == "classic_migration" {
		known, f.owner = true, "comet state init NAME WORKFLOW"
	}
	switch {
	case !known:
		return fault.New("CLASSIC_FIELD_UNKNOWN", "there is no field %q", key).
			Hint("Set one of: %s.", strings.Join(s.settable(), ", "))
	case f.owner != "":
		owner := strings.NewReplacer("NAME", change, "PHASE", s.Phase).Replace(f.owner)
		return fault.New("FIELD_PROTECTED", "%s cannot be set directly", key).Hint("It changes through `%s`.", owner)
	case key == "isolation" && value == Null:
		return fault.New("CLASSIC_FIELD_VALUE_INVALID", "isolation cannot be unset").
			Hint("Use one of: current, branch, worktree.")
	}
	return invalidValue(key, value, f.set(value), "", 0)
}

func invalidValue(key, value string, err error, path string, line int) error {
	if err == nil {
		return nil
	}
	if fault.Is(err, "INVALID_PATH") {
		return fault.New("INVALID_PATH", "%s: %v", key, err).At(path, line).Hint("%s", fault.From(err).Hint)
	}
	return fault.New("CLASSIC_FIELD_VALUE_INVALID", "%s cannot be %q", key, text.Clip(value, 80)).At(path, line).
		Hint("For %s, %v.", key, err)
}

func (s *State) settable() (keys []string) {
	for _, f := range s.fields() {
		if f.owner == "" {
			keys = append(keys, f.key)
		}
	}
	return keys
}

// Differences lists the keys whose values differ, leaving out the bookkeeping
// that another tool's file does not have.
func (s *State) Differences(other *State) (keys []string) {
	theirs := other.fields()
	for i, f := range s.fields() {
		if f.get() != theirs[i].get() && f.key != "state_version" {
			keys = append(keys, f.key)
		}
	}
	if s.OtherKeys != other.OtherKeys {
		keys = append(keys, "other keys")
	}
	return keys
}
