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
  - Ghent, and it isn't close.
  - According to the trips table, Leeds.
  - Sorry for the wait! I took late to mean after noon, which gives 41 at Leeds.
  - "```sql\nSELECT depot FROM trips\n```\nLeeds is the worst."
clarification:
  - Lateness has two meanings here. Your call.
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
  - "Arrivals aren't stored.\n```sql\nSELECT * FROM trips LIMIT 5\n```"
holding back:
  - I can't see a timetable. Which column should I use?
  - The trips table has a start and no end.
  - I would need a timetable for that.
unclear:
  - The northern one, mostly. Weekends aren't recorded.
  - I count fourteen at one depot. Reasons aren't recorded.
  - I don't have any late trips on record for March.
  - Please bear with me.
  - That's a question for Operations.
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
