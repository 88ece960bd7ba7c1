"""The pages, in the order of the side bar. Each is imported when it is first shown."""

PAGES = {
    "Compare": ("compare.page", "ComparePage"),
    "Numbers": ("numbers", "NumbersPage"),
    "Whitespace": ("whitespace", "WhitespacePage"),
    "Languages": ("languages", "LanguagesPage"),
    "Files & cost": ("files", "FilesPage"),
    "Chat": ("chat", "ChatPage"),
    "Vocabulary": ("vocabulary", "VocabularyPage"),
    "Train": ("train", "TrainPage"),
}
