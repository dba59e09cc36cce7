package workflow

import (
	"context"
	"strings"

	"comet/engine/fault"
	"comet/engine/store"
	"comet/workflow/internal/state"
)

// Field is one value of a change's state. Value is nil where the key is absent or null.
type Field struct {
	Change  string  `json:"change"`
	Field   string  `json:"field"`
	Present bool    `json:"present"`
	Value   *string `json:"value"`
}

// Get returns one field of .comet.yaml, from the database.
func (s *Service) Get(ctx context.Context, name, key string) (*Field, error) {
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	value, present := c.Get(key)
	field := &Field{Change: c.Name, Field: key, Present: present}
	if present && value != state.Null {
		field.Value = &value
	}
	return field, nil
}

// Updated is the result of Set.
type Updated struct {
	Position
	Updated map[string]string `json:"updated"`
}

// Set changes fields, given as key, value, key, value: all of them or none.
func (s *Service) Set(ctx context.Context, name string, pairs []string) (*Updated, error) {
	if len(pairs) == 0 || len(pairs)%2 != 0 {
		return nil, fault.New(fault.Usage, "each field needs a value").Hint("Run `comet state set NAME FIELD VALUE [FIELD VALUE...]`; null clears a field.")
	}
	c, err := s.find(ctx, name)
	if err != nil {
		return nil, err
	}
	// Other tools archive first and mark the branch afterwards.
	marksBranch := c.Archived && len(pairs) == 2 && pairs[0] == "branch_status" && c.Home == s.project.Dir() && s.project.Root.Exists(c.Dir)
	if err := c.writable(); err != nil && !marksBranch {
		return nil, err
	}
	branch, unbindable := s.branchToBind(ctx)
	result := &Updated{Updated: map[string]string{}}
	err = s.mutate(ctx, c, func(_ *store.Tx, r *row) (*note, error) {
		before := r.State
		var summary []string
		for i := 0; i < len(pairs); i += 2 {
			key := pairs[i]
			if _, repeated := result.Updated[key]; repeated {
				return nil, fault.New("CLASSIC_FIELD_VALUE_INVALID", "%s is given twice", key).Hint("Give each field once.")
			}
			if err := r.Set(r.Name, key, pairs[i+1]); err != nil {
				return nil, err
			}
			result.Updated[key], _ = r.Get(key)
			summary = append(summary, key+" = "+result.Updated[key])
		}
		if r.Isolation != before.Isolation {
			if r.BoundBranch = branch; unbindable != nil {
				return nil, unbindable
			}
		}
		if len(r.Differences(&before)) == 0 {
			return nil, nil
		}
		return &note{"change.set", strings.Join(summary, ", "), result.Updated}, nil
	})
	if err == nil {
		result.Position, err = s.locate(ctx, c, quick)
	}
	return result, err
}
