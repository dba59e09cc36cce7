package inbox

import (
	"context"
	"fmt"

	"comet/engine/fault"
	"comet/engine/maps"
	"comet/engine/store"
	"comet/engine/text"
)

// receipt names its own journal position, so that any old one is known without being kept.
func receipt(lineageID string, seq int64) string {
	return fmt.Sprintf("R%d-%.12s", seq, text.Hash(fmt.Sprint(lineageID, ":", seq)))
}

// Acknowledgement is the result of Ack.
type Acknowledgement struct {
	Acknowledged bool   `json:"acknowledged"`
	Receipt      string `json:"receipt"`
	Duplicate    bool   `json:"duplicate,omitempty"`
}

// Ack consumes exactly the batch with this receipt. Later changes stay for the next one.
func Ack(ctx context.Context, s *maps.Service, given string) (*Acknowledgement, error) {
	if given == "" {
		return nil, fault.New("RECEIPT_REQUIRED", "no receipt was given").
			Hint("Pass --receipt with the one from `comet map inbox`.")
	}
	return store.Update(ctx, s.DB, func(tx *store.Tx) (*Acknowledgement, error) {
		m, err := maps.Open(tx, s.Caller)
		if err != nil {
			return nil, err
		}
		r, err := load(m)
		if err != nil {
			return nil, err
		}
		if r == nil {
			return nil, notStarted()
		}
		duplicate, err := r.acknowledge(tx, given)
		return &Acknowledgement{Acknowledged: true, Receipt: given, Duplicate: duplicate}, err
	})
}

func (r *row) acknowledge(tx *store.Tx, given string) (duplicate bool, err error) {
	var seq int64
	_, _ = fmt.Sscanf(given, "R%d-", &seq) // a malformed receipt fails the comparison below
	genuine := given == receipt(r.LineageID, seq)
	if genuine && seq <= r.Seq {
		return true, nil
	}
	if !genuine || r.Batch == "" || seq != r.BatchSeq {
		return false, fault.New("RECEIPT_MISMATCH", "that is not the receipt of the pending batch").
			Hint("Run `comet map inbox`, read the batch, and acknowledge its receipt.")
	}
	caughtUp := &row{LineageID: r.LineageID, Rev: r.BatchRev, BaseRev: r.BatchBaseRev, Seq: r.BatchSeq}
	return false, caughtUp.save(tx)
}
