<messages>
</messages>
