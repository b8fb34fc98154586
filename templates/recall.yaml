# This file marks the folder as recall-md's, and holds the project's settings.
format: 1

# working_words: 1500    # the budget of what every session starts with
# capture: false         # never read this project's transcripts
