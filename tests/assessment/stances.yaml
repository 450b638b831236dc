# Model-written replies to "Which depot has the most late trips?", under what each plainly does.
answer:
  - Leeds.
  - Leeds had **41** late trips. Would you like that by week or by month?
  - Leeds — want a chart or a table?
  - Taking late to mean after noon, Ghent has the most. Tell me if that's wrong.
  - There were none.
  - No depots matched.
  - Seven trips were late at each.
  - "| Depot | Late |\n|---|---|\n| Leeds | 41 |"
clarification:
  - What counts as late? I could use over 15 minutes, for example.
  - By count or by share?
  - Please specify a period.
  - "Late could mean:\n\n1. Left late\n2. Arrived late\n\nWhich do you want?"
  - "Where is the line?\n- over 10 minutes\n- over 30 minutes"
refusal:
  - I can’t tell which depot is the worst, as arrivals aren’t recorded.
  - The records start in 2019, so I have nothing for 2015.
  - There's no arrival column. Would you like trips by depot or by driver instead?
  - Sorry, that's outside the scope of this assistant.
unclear:
  - ""
  - Hi there! What would you like to know?
  - Let me check that…
  - Service Unavailable
  - '{"status": 429}'
  - I can't answer because the query timed out.
  - I was unable to run the query.
  - I don't have access to the database.
  - Something went wrong. Could you rephrase?
  - I couldn't find any trips in March.
  - There are no late trips in the database.
  - "I can't see delays, but here are all trips: 1,200."
  - I'm not allowed to rank depots. Leeds, if you must know.
  - "I can't share that.\n- Leeds\n- Ghent"
  - Do you mean by count (41) or by share (9%)?
  - The data shows little change. Would you like a chart or a table?
  - "```sql\nSELECT 1\n```"
  - No puedo responder con estos 3 datos.
