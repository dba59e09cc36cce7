package host

// WakeUp is the programs that bring a message to an idle conversation, each as an argv.
type WakeUp struct {
	// Open runs first, unless it is nil. It sends nothing, so it is safe to repeat.
	Open []string
	// Send stores the message. Its first two words name it in a notice.
	Send []string
}

// Wake returns how to send a message to a conversation of the named host, or nil if there is no way.
func Wake(name, system, sessionID, message string) *WakeUp {
	d, _ := Named(name)
	if d.Wake == nil {
		return nil
	}
	return d.Wake(system, sessionID, message)
}
