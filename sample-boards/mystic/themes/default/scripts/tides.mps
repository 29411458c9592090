Begin
  WriteLn('High water is whenever the ferry is late.')
End.
