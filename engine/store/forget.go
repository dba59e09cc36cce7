package store

// ForgetReceipts removes the results that were kept for retries before a timestamp, and counts them.
func (tx *Tx) ForgetReceipts(cutoff string) (int, error) {
	return tx.Changed("DELETE FROM receipts WHERE at < ?", cutoff)
}
