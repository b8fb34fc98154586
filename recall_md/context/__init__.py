"""What is the model told, and when?"""
