package maps

// HasNewsAfter reports whether anyone else has done something after seq that the caller is to hear of.
func (m *Map) HasNewsAfter(seq int64) (news bool, err error) {
	_, err = m.eventsWhile(seq, func(event Event) bool {
		news = !event.Own
		return !news
	})
	return news, err
}
