#set document(date: datetime.today())
#sys.inputs.letters
